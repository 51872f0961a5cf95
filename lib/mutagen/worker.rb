# frozen_string_literal: true

# The only code that runs inside the user's app. It adds this one constant and activates no gem, so that it cannot
# clash with the app's bundle. The methods here are the hooks for the file named by `require:` in .mutagen.yml.
module MutagenWorker
  HOOKS = { slot_start: [], slot_end: [], before_mutant: [] }.freeze

  class << self
    # Runs with the slot's number, from 0, before the suite's own hooks.
    def on_slot_start(&block) = HOOKS[:slot_start].push(block)

    def on_slot_end(&block) = HOOKS[:slot_end].push(block)

    # Runs in every child, with or without a mutant, before its tests.
    def before_mutant(&block) = HOOKS[:before_mutant].push(block)

    def run_hooks(name, number) = HOOKS.fetch(name).each { |hook| hook.call(number) }
  end
end
