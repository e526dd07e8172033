"""What a player asks of the server: handlers, their transactions, receipts and rooms."""
