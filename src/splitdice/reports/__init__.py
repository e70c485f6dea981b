"""Things to read and print: journals, manual pages, charts and sheets."""
