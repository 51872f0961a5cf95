# frozen_string_literal: true

class BooksController < ApplicationController
  def index
    @books = Book.listed.by_title
  end
end
