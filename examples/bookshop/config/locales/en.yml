en:
  books:
    book:
      sold_out: Sold out
