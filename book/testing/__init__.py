"""What the tests share: running a notebook once, and driving Firefox and WebKit."""
