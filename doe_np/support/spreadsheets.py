"""Text that a spreadsheet will show as it is."""


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text that would be run as a formula, or that starts with one."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r", "'")) else text
