"""The Allure report, for Allure 2 and 3.

During a run, `results` describes each test, and `files` writes it to allure-results/.
Later, `report` adds the history and runs the Allure CLI.
"""
