# frozen_string_literal: true

module Mutagen
  class Project
    # Rails' `test:prepare` task, with which `bin/rails test` builds assets and the like before it runs the tests.
    class TestPreparation
      SCRIPT = File.expand_path("../worker/test_prepare.rb", __dir__)

      def initialize(project)
        @project = project
      end

      # False unless the app has given the task something to do, and that has worked.
      def call
        return false unless %w[Rakefile config/environment.rb].all? { |file| File.file?(@project.path(file)) }

        system(@project.environment.merge("RAILS_ENV" => "test"), RbConfig.ruby, SCRIPT,
               chdir: @project.root, unsetenv_others: true, in: File::NULL, %i[out err] => File::NULL) || false
      end
    end
  end
end
