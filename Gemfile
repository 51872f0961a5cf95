# frozen_string_literal: true

source "https://rubygems.org"

gemspec

# The lower bounds are Debian 12's versions, so that `bundle install --local` resolves there.
gem "cucumber", ">= 2.4"
gem "minitest", ">= 5.15"
gem "rake", "~> 13.0"
gem "rbs", ">= 2.1"
gem "rspec", "~> 3.12"
gem "rubocop", "~> 1.39.0"
gem "simplecov", ">= 0.22"
gem "test-unit", "~> 3.5"
gem "timecop", "~> 0.9"
