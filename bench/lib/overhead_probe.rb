# frozen_string_literal: true

# Loaded into the plain suite through RUBYOPT. It has the project's files load instrumented, as a worker does.
%w[loading/sources probes/switch probes/tracer].each { require_relative "../../lib/mutagen/worker/#{_1}" }

sources, probe_count, method_probes = Marshal.load(File.binread(ENV.fetch("BENCH_CODE"))) # rubocop:disable Security/MarshalLoad
MutagenWorker::Sources.new(sources.to_h.transform_keys(&:b))
tracing = ENV.fetch("BENCH_RECORDER") == "tracer"
(tracing ? MutagenWorker::Tracer.new(probe_count) : MutagenWorker::Switch.new(method_probes)).attach(nil)
