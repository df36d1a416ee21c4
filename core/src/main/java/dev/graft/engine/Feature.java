package dev.graft.engine;

import dev.graft.config.Settings;

/** What Graft does for a query beside choosing its engine. Each needs hooks of its own. */
public enum Feature {
  EXPLAIN("the analysis in EXPLAIN"),
  /** Also what lets a query run on a user's own candidate. */
  TUNING("tuning"),
  MEASURED_BROADCASTS("the measuring of broadcasts"),
  RETRY("retry"),
  RETRY_OF_WRITES("the retry of writes"),
  VERIFICATION("verification");

  private final String description;

  Feature(String description) {
    this.description = description;
  }

  public boolean isWantedIn(Settings settings) {
    switch (this) {
      case TUNING:
        return settings.get(EngineKeys.TUNING);
      case RETRY:
        return settings.get(EngineKeys.RETRY);
      case VERIFICATION:
        return settings.get(EngineKeys.VERIFY);
      default:
        return true;
    }
  }

  public String description() {
    return description;
  }
}
