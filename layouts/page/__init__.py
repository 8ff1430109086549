"""What surrounds the tabs: the frame, the header, the side bar and the start page."""
