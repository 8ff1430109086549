"""The page's tabs. `registry` lists them, and each is drawn by a module of its own."""
