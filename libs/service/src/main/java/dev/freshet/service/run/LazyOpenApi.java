package dev.freshet.service.run;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Leaves springdoc's beans unmade until the OpenAPI document is asked for, as they take a tenth of a start. */
final class LazyOpenApi implements BeanFactoryPostProcessor {
    private static final String DOCUMENT = "openApiResource";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanDefinitionNames()) {
            BeanDefinition definition = beans.getBeanDefinition(name);
            String maker = definition.getFactoryBeanName();
            if ((maker == null ? name : maker).startsWith("org.springdoc.")) {
                definition.setLazyInit(true);
            }
        }
        if (beans.containsBeanDefinition(DOCUMENT)) {
            // No bean asks for the registrar, without which Mono and ResponseEntity would appear as schemas.
            beans.getBeanDefinition(DOCUMENT).setDependsOn("modelConverterRegistrar");
        }
    }
}
