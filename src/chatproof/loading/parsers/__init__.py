"""One parser for each syntax. JSON and YAML become a `tree.Tree`, and CSV and workbooks a `sheet.Sheet`."""
