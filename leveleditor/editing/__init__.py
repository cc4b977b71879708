"""The open document, its history, and the tools that change it. Knows no toolkit."""
