# frozen_string_literal: true

ActiveRecord::Schema.define(version: 1) do
  create_table "books", force: :cascade do |t|
    t.string "title"
    t.string "slug"
    t.integer "price_cents", null: false
    t.integer "stock", default: 0, null: false
    t.datetime "archived_at"
  end

  create_table "orders", force: :cascade do |t|
    t.integer "book_id", null: false
    t.integer "quantity", null: false
    t.integer "status", default: 0, null: false
  end

  add_foreign_key "orders", "books"
end
