package dev.graft.gluten;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.graft.api.Declaration;
import dev.graft.api.DeclarationProvider;
import dev.graft.api.Mutability;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeclarationLoaderTest {
  @Test
  void aBrokenSourceCostsOnlyItsOwnDeclarations(@TempDir Path jar) throws IOException {
    Files.write(
        Files.createDirectories(jar.resolve("META-INF/services"))
            .resolve(DeclarationProvider.class.getName()),
        List.of("com.acme.Missing", Throwing.class.getName(), Working.class.getName()));
    Files.write(
        Files.createDirectories(jar.resolve("META-INF/graft")).resolve("declarations-v1.conf"),
        List.of("good static", "bad sometimes", "foreign static, backend=ch"));

    List<String> warnings = new ArrayList<>();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      assertThat(DeclarationLoader.find(List.of(), List.of(loader), "velox", warnings::add))
          .extracting(declared -> declared.declaration().key())
          .containsExactly("for.velox", "good");
    }
    assertThat(warnings)
        .satisfiesExactly(
            warning -> assertThat(warning).contains("com.acme.Missing"),
            warning -> assertThat(warning).contains("Throwing, which threw"),
            warning -> assertThat(warning).contains("of bad in", "declarations-v1.conf, line 2"));
  }

  @Test
  void aProviderWithNoEndOfDeclarationsIsCutShort(@TempDir Path jar) throws IOException {
    Files.writeString(
        Files.createDirectories(jar.resolve("META-INF/services"))
            .resolve(DeclarationProvider.class.getName()),
        Endless.class.getName());
    List<String> warnings = new ArrayList<>();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      assertThat(DeclarationLoader.find(List.of(), List.of(loader), "velox", warnings::add))
          .hasSize(2000);
    }

    assertThat(warnings).containsExactly("graft skips all declarations after the first 2000");
  }

  @Test
  void aDeclarationsFileOfTheFirstReleaseOpensWhole() throws IOException {
    URL[] jar = {Path.of("src/test/resources/released-0.1.0").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jar)) {
      assertThat(
              DeclarationLoader.find(List.of(), List.of(loader), "velox", warning -> fail(warning)))
          .extracting(declared -> declared.declaration().toString())
          .containsExactlyInAnyOrder(
              "spark.acme.size static, bytes=b",
              "spark.acme.buffer static, as=acme.buffer, bytes=k, fallback=spark.acme.size, with a default",
              "spark.acme.extra. modifiable, prefix, backend=velox, time=ms",
              "spark.acme.mode modifiable, upper-case, owner-default",
              "spark.acme.label modifiable, with a default");
    }
  }

  public static final class Endless implements DeclarationProvider {
    @Override
    public List<Declaration> declarations(String backend) {
      return new AbstractList<>() {
        @Override
        public Declaration get(int index) {
          return Declaration.builder("key" + index, Mutability.STATIC).build();
        }

        @Override
        public int size() {
          return Integer.MAX_VALUE;
        }
      };
    }
  }

  public static final class Throwing implements DeclarationProvider {
    @Override
    public List<Declaration> declarations(String backend) {
      throw new NoClassDefFoundError();
    }
  }

  public static final class Working implements DeclarationProvider {
    @Override
    public List<Declaration> declarations(String backend) {
      return List.of(Declaration.builder("for." + backend, Mutability.STATIC).build());
    }
  }
}
