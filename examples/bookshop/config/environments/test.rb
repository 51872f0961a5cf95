# frozen_string_literal: true

Rails.application.configure do
  config.cache_classes = true
  config.eager_load = ENV["CI"].present?
  config.cache_store = :null_store
  config.action_controller.allow_forgery_protection = false
end
