"""What a channel has found out before: recalling it, and knowing a question that was asked already."""
