"""The bot: a table in a Discord channel."""
