AllCops:
  TargetRubyVersion: 3.0
  NewCops: enable
  SuggestExtensions: false
  Exclude:
    # Inputs to Mutagen: they are odd on purpose.
    - spec/fixtures/**/*
    - examples/*/db/**/*
    - "**/{target,tmp,pkg,vendor,node_modules}/**/*"

Layout/LineLength:
  Max: 120

Metrics/AbcSize:
  Max: 25

Metrics/BlockLength:
  CountAsOne: [array, hash, heredoc]
  Exclude:
    - "**/spec/**/*_spec.rb"
    - "*.gemspec"

Metrics/ClassLength:
  Max: 180

Metrics/ModuleLength:
  Max: 180

Metrics/MethodLength:
  Max: 18
  CountAsOne: [array, hash, heredoc]

Metrics/CyclomaticComplexity:
  Max: 9

Metrics/PerceivedComplexity:
  Max: 10

Metrics/ParameterLists:
  CountKeywordArgs: false

Style/Documentation:
  Exclude:
    - examples/**/*
    - spec/**/*_spec.rb

Style/StringLiterals:
  EnforcedStyle: double_quotes

Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes
