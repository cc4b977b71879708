"""Looking at recorded runs: their list, replays, trails, heat map and charts."""
