# frozen_string_literal: true

Encoding.default_external = Encoding::UTF_8

Dir[File.join(__dir__, "support", "*.rb")].each { |file| require file }

RSpec.configure do |config|
  config.disable_monkey_patching!
  config.fail_if_no_examples = true
  config.order = :random
  config.mock_with(:rspec) { |mocks| mocks.verify_partial_doubles = true }

  config.include ProjectHelpers
  config.before(:example, :debian_only) { skip "needs Debian's Ruby" } unless RbConfig::CONFIG["prefix"] == "/usr"
  config.after(:suite) { TempProject.remove_all }
  TypeChecker.watch(config, File.expand_path("../sig", __dir__)) if ENV.key?("CHECK_TYPES")
end
