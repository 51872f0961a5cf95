# frozen_string_literal: true

Rails.application.routes.draw do
  resources :books, only: :index do
    resources :orders, only: :create
  end
end
