"""The Allure report, for Allure 2 and 3.

During a run, `results` describes each test, and `files` writes it to allure-results/.
`listing` gives it its group and name. Later, `report` adds the history and the `quality_gate`, runs the Allure CLI,
and has `first_screen` draw the verdict on the page.
"""
