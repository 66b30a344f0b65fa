"""Train the models fold by fold, and measure them on the rows that were held out."""
