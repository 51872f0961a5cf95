# frozen_string_literal: true

class Oracle
  # Which of a report's mutants to check. With no limit given, all of them.
  class Selection
    # `sample` mutants are drawn, of which `load_time` are load-time ones; `survivors` and `ids` come on top.
    def initialize(sample: nil, load_time: nil, survivors: false, ids: [], seed: 1)
      @sample = sample
      @load_time = load_time
      @survivors = survivors
      @ids = ids
      @seed = seed
    end

    def from(edits)
      return edits unless @sample || @load_time || @survivors || @ids.any?

      unknown = @ids - edits.map(&:id)
      raise Error, "the report has no verdict for #{unknown.join(", ")}" if unknown.any?

      named, others = edits.partition { |edit| named?(edit) }
      edits & (named + draw(others.sort_by(&:id).shuffle(random: Random.new(@seed))))
    end

    private

    def named?(edit) = @ids.include?(edit.id) || (@survivors && edit.status == "Survived")

    def draw(shuffled)
      return shuffled.first(@sample || 0) unless @load_time

      load_time, switched = shuffled.partition(&:load_time?)
      drawn = load_time.first(@load_time)
      drawn + switched.first([(@sample || 0) - drawn.size, 0].max)
    end
  end
end
