"""Results -> terminal, Allure, JUnit and the results file. How a reply was got is not known here."""
