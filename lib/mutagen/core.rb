# frozen_string_literal: true

require "json"
require "rbconfig"
require_relative "error"

module Mutagen
  # The Rust extension. Structured arguments and results cross as JSON.
  module Core
    abi = RUBY_VERSION[/\d+\.\d+/]
    library = "#{abi}/mutagen_ruby.#{RbConfig::CONFIG["DLEXT"]}"
    beside = File.join(__dir__, library)

    # A checkout and a platform gem hold it; RubyGems and Bundler build it into another folder of the load path.
    LIBRARY = File.exist?(beside) ? beside : $LOAD_PATH.resolve_feature_path("mutagen/#{library}")&.last
    unless LIBRARY
      raise InternalError, "the extension is not built for Ruby #{abi}. " \
                           "Run `rake compile` in a checkout, or `gem pristine mutagen` for an installed gem. " \
                           "If that is a platform gem, install the source gem instead."
    end

    require LIBRARY
  end
end
