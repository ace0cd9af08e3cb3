"""Each method turns a segmented eye into features and compares them."""
