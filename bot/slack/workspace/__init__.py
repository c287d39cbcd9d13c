"""Who people are, what channels are like, and the rights that follow."""
