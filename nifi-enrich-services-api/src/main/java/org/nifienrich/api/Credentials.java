package org.nifienrich.api;

import java.util.Optional;
import org.apache.nifi.controller.ControllerService;

/** What a source needs to log in. */
public interface Credentials extends ControllerService {
    /** The user's name; empty for a key or token. */
    Optional<String> username();

    /** The password, key or token. */
    String secret();
}
