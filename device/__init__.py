"""What touches the table: cameras, card reading, LEDs and buttons. Knows no blackjack."""
