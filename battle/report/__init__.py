"""The battle report, and the log as data."""

from battle.report.documents import Document, Form, report

__all__ = ["Document", "Form", "report"]
