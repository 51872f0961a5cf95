# frozen_string_literal: true

class OrdersController < ApplicationController
  before_action :find_book, only: :create

  def create
    order = @book.orders.new(params.require(:order).permit(:quantity))
    head order.save ? :created : :unprocessable_entity
  end

  private

  def find_book
    @book = Book.listed.find(params[:book_id])
  end
end
