"""A scored quiz: choosing cards, turning them into questions, and marking the answers."""
