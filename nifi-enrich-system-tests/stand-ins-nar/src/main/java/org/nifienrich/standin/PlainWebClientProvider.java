package org.nifienrich.standin;

import com.google.auto.service.AutoService;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.web.client.StandardHttpUriBuilder;
import org.apache.nifi.web.client.StandardWebClientService;
import org.apache.nifi.web.client.api.HttpUriBuilder;
import org.apache.nifi.web.client.api.WebClientService;
import org.apache.nifi.web.client.provider.api.WebClientServiceProvider;

@AutoService(ControllerService.class)
@CapabilityDescription(
        "For tests only: NiFi's own web client with default settings. No TLS, proxy or timeout properties.")
public final class PlainWebClientProvider extends AbstractControllerService implements WebClientServiceProvider {
    private final WebClientService client = new StandardWebClientService();

    @Override
    public HttpUriBuilder getHttpUriBuilder() {
        return new StandardHttpUriBuilder();
    }

    @Override
    public WebClientService getWebClientService() {
        return client;
    }
}
