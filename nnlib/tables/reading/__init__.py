"""From a file to a DataFrame. Libraries cut the file into cells; the code here checks them.

`text_file` and `workbook` give the cells, `layout` and `summaries` find the table among them, and
`columns` turns each column into numbers, dates or text. `read` joins the steps.
"""
