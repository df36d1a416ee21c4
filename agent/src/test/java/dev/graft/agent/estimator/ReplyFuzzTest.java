package dev.graft.agent.estimator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.agent.fuzz.Mutants;
import dev.graft.agent.support.GraftException;
import org.junit.jupiter.api.Test;

public class ReplyFuzzTest {
  @Test
  void aReplyIsAFiniteEstimateOrIsRefused() {
    Mutants.of("{\"version\": 1, \"abstain\": false, \"spark\": 3.1e9, \"comet\": 4}")
        .forEach(ReplyFuzzTest::fuzzerTestOneInput);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      EstimatorProtocol.reply(new String(input, UTF_8))
          .ifPresent(estimate -> assertThat(estimate.speedup()).isFinite().isPositive());
    } catch (GraftException refused) {
      assertThat(refused).hasMessageStartingWith("its reply ");
    }
  }
}
