"""Work on permanent practices that spans the packages below."""
