package dev.graft.gluten;

import dev.graft.api.Declaration;
import dev.graft.api.DeclarationProvider;
import dev.graft.config.RawSetting;
import dev.graft.config.SettingsFile;
import dev.graft.config.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;

/** Finds users' and components' declarations. A source that fails costs only its own. */
public final class DeclarationLoader {
  private static final String RESOURCE = "META-INF/graft/declarations-v1.conf";

  /** ServiceLoader may report the same broken file for ever. */
  private static final int MAX_FAILURES = 100;

  private static final int MAX_DECLARATIONS = 2000;

  private final String backend;
  private final Consumer<String> warnings;
  private final Set<SourcedDeclaration> found = new LinkedHashSet<>();

  private DeclarationLoader(String backend, Consumer<String> warnings) {
    this.backend = backend;
    this.warnings = warnings;
  }

  /** Returns those for the backend, in order of precedence: settings, providers, resources. */
  public static List<SourcedDeclaration> find(
      List<RawSetting> startUp,
      List<ClassLoader> loaders,
      String backend,
      Consumer<String> warnings) {
    DeclarationLoader declarations = new DeclarationLoader(backend, warnings);
    startUp.stream()
        .filter(entry -> GlutenKeys.DECLARE.defines(entry.key()))
        .forEach(declarations::parse);
    loaders.forEach(declarations::loadProviders);
    loaders.forEach(declarations::loadResources);
    return new ArrayList<>(declarations.found);
  }

  private void loadProviders(ClassLoader loader) {
    Iterator<DeclarationProvider> providers =
        ServiceLoader.load(DeclarationProvider.class, loader).iterator();
    for (int failures = 0; failures < MAX_FAILURES; failures++) {
      try {
        providers.forEachRemaining(this::ask);
        return;
      } catch (Throwable thrown) {
        warnings.accept("graft could not load a declaration provider: " + thrown);
      }
    }
  }

  private void ask(DeclarationProvider provider) {
    String source = "the provider " + provider.getClass().getName();
    try {
      provider.declarations(backend).stream()
          .limit(MAX_DECLARATIONS + 1)
          .forEach(declaration -> add(declaration, source));
    } catch (Throwable thrown) {
      warnings.accept("graft skips " + source + ", which threw " + thrown.getClass().getName());
    }
  }

  private void loadResources(ClassLoader loader) {
    try {
      Collections.list(loader.getResources(RESOURCE)).forEach(this::read);
    } catch (IOException e) {
      warnings.accept("graft could not look for " + RESOURCE + ": " + e.getMessage());
    }
  }

  private void read(URL resource) {
    String name = Urls.withoutSecrets(resource.toString());
    try {
      URLConnection connection = resource.openConnection();
      // A cached jar would stay open after its loader is closed.
      connection.setUseCaches(false);
      try (InputStream input = connection.getInputStream()) {
        SettingsFile.read(input, name, key -> true, warnings).forEach(this::parse);
      }
    } catch (IOException e) {
      warnings.accept("graft skips " + name + ": " + e.getMessage());
    }
  }

  private void parse(RawSetting entry) {
    String key =
        GlutenKeys.DECLARE.defines(entry.key())
            ? entry.key().substring(GlutenKeys.DECLARE_PREFIX.length())
            : entry.key();
    try {
      add(DeclarationParser.parse(key, entry.value()).build(), entry.place());
    } catch (IllegalArgumentException e) {
      warnings.accept(
          String.format(
              "graft skips the declaration of %s in %s: %s", key, entry.place(), e.getMessage()));
    }
  }

  private void add(Declaration declaration, String source) {
    SourcedDeclaration declared = SourcedDeclaration.of(declaration, source);
    String wanted = declaration.backend().orElse(backend);
    if (found.size() >= MAX_DECLARATIONS) {
      warnings.accept("graft skips all declarations after the first " + MAX_DECLARATIONS);
    } else if (wanted.equals(backend)) {
      found.add(declared);
    } else if (!wanted.equals("velox") && !wanted.equals("ch")) {
      warnings.accept("graft skips " + declared + ": Gluten's backends are velox and ch");
    }
  }
}
