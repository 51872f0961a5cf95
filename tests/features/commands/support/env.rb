# frozen_string_literal: true

require "rspec/expectations"
require "shellwords"

%w[command project_helpers shop temp_project].each { |file| require_relative "../../../../spec/support/#{file}" }

World(ProjectHelpers, Shop)
After { TempProject.remove_all }
