package dev.graft.agent.estimator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.agent.fuzz.Mutants;
import dev.graft.agent.support.GraftException;
import dev.graft.api.Cost;
import dev.graft.api.Estimate;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

public class ReplyFuzzTest {
  private static final String SEED =
      "{\"version\": 1, \"abstain\": false, \"spark\": 3.1e9, \"comet\": 4}";

  @Test
  void theSeedGivesItsCosts() {
    assertThat(EstimatorProtocol.reply(SEED).orElseThrow().total()).isEqualTo(Cost.of(3.1e9, 4));
  }

  @Test
  void aReplyIsAFiniteEstimateOrIsRefused() throws IOException {
    Mutants.check(SEED, 1000, ReplyFuzzTest::accepts);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    accepts(input);
  }

  private static boolean accepts(byte[] input) {
    try {
      Optional<Estimate> reply = EstimatorProtocol.reply(new String(input, UTF_8));
      reply.ifPresent(estimate -> assertThat(estimate.speedup()).isFinite().isPositive());
      return reply.isPresent();
    } catch (GraftException refused) {
      assertThat(refused).hasMessageStartingWith("its reply ");
      return false;
    }
  }
}
