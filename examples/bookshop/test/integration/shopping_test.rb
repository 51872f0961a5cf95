# frozen_string_literal: true

require "test_helper"

class ShoppingTest < ActionDispatch::IntegrationTest
  test "lists the books on sale by title" do
    get books_path

    assert_equal ["Emma (Sold out)", "Middlemarch"], css_select("li").map(&:text)
  end

  test "takes an order" do
    post book_orders_path(books(:middlemarch)), params: { order: { quantity: 1 } }

    assert_response :created
  end

  test "refuses an order for a book that is sold out" do
    post book_orders_path(books(:emma)), params: { order: { quantity: 1 } }

    assert_response 422
  end
end
