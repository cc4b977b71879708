"""Everything that uses Qt. Each feature has a folder with its actions, its panel and its dialogs."""
