# frozen_string_literal: true

Given(/^a shop whose tests check totals and tax, barely check discounts, and never call shipping$/) do
  @project = shop
end

Given(/^it is committed on "main", and I am on a new branch "(\w+)"$/) do |branch|
  commit(@project).git("checkout", "-b", branch)
end

Given(/^I have run `mutagen (.+)`$/) do |line|
  expect(@project.mutagen(*line.shellsplit).mutants).not_to be_empty
end

When(/^I run `mutagen (.+)`$/) do |line|
  @result = @project.mutagen(*line.shellsplit)
end

When(/^GitHub Actions runs `mutagen (.+)`$/) do |line|
  @result = @project.mutagen(*line.shellsplit, env: { "GITHUB_ACTIONS" => "true" })
end

When(/^I change "(.+)" to "(.+)" in "(.+)"$/) do |from, to, file|
  @project.edit(file, from, to)
end

When(/^I commit "(.+)" as "(.+)" in "(.+)" on "(\w+)"$/) do |from, to, file, branch|
  current = @project.git("branch", "--show-current").chomp
  @project.git("checkout", branch)
  @project.edit(file, from, to)
  commit(@project).git("checkout", current)
end

When(/^I add a test that expects `(.+)` to be (\d+)$/) do |call, value|
  @project.write("spec/added_spec.rb", <<~RUBY)
    require "shop"

    RSpec.describe("#{call}") { it("is #{value}") { expect(#{call}).to eq(#{value}) } }
  RUBY
end

Then(/^the exit status is (\d+)$/) do |status|
  expect(@result).to exit_with(Integer(status))
end

Then(/^it prints "(.+)"$/) do |text|
  expect(@result.output).to include(text)
end

Then(/^the verdicts are:$/) do |table|
  expect(@result.mutants.size).to eq(table.raw.size), @result.inspect
  expect(by_place(@result.report)).to eq table.rows_hash
end

Then(/^there are no verdicts$/) do
  expect(@result.mutants).to eq []
end

Then(/^"(.+)" exists$/) do |file|
  expect(@project).to exist(file)
end

Then(/^the project's own files are unchanged$/) do
  expect(Shop::FILES.keys.to_h { |file| [file, @project.read(file)] }).to eq Shop::FILES
end
