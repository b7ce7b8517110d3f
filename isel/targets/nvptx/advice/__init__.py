"""What to try when an NVPTX node does not select."""
