# Copy into .gitlab-ci.yml. Keeps the default branch's test map, and judges the lines that a merge request changes.
# Give both jobs the image, services and database set-up of your test job.
mutagen-map:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache:
    # Merge requests see it only with "Use separate caches for protected branches" turned off.
    key: mutagen-map
    paths: [".mutagen_cache.json*"]
  script:
    - bundle exec mutagen trace

mutagen:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # --since needs the merge base, which a shallow clone lacks.
    GIT_DEPTH: "0"
  cache:
    key: mutagen-$CI_MERGE_REQUEST_IID
    fallback_keys: [mutagen-map]
    paths: [".mutagen_cache.json*"]
    when: always
  script:
    - status=0
    - bundle exec mutagen run --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" || status=$?
    - if [ "$status" -gt 1 ]; then exit "$status"; fi
    - bundle exec mutagen report --format gitlab --output mutagen-results/code-quality.json
    - bundle exec mutagen report --format junit --output mutagen-results/junit.xml
    - exit "$status"
  artifacts:
    when: always
    paths: [mutagen-results/report.html]
    reports:
      codequality: mutagen-results/code-quality.json
      junit: mutagen-results/junit.xml
