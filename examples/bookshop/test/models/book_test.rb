# frozen_string_literal: true

require "test_helper"

class BookTest < ActiveSupport::TestCase
  test "needs a title" do
    assert_not Book.new(price_cents: 100).valid?
  end

  test "gets its slug from its title" do
    assert_equal "jane-eyre", Book.create!(title: "Jane Eyre", price_cents: 100).slug
  end

  test "takes its orders with it" do
    assert_difference("Order.count", -2) { books(:middlemarch).destroy }
  end

  test "cannot be archived while in stock" do
    assert_not books(:middlemarch).update(archived_at: Time.current)
  end
end
