package dev.freshet.service.run;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Leaves springdoc's beans unmade until the OpenAPI document is asked for, as they take a tenth of a start. */
final class LazyOpenApi implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanDefinitionNames()) {
            BeanDefinition definition = beans.getBeanDefinition(name);
            String maker = definition.getFactoryBeanName();
            if ((maker == null ? name : maker).startsWith("org.springdoc.")) {
                definition.setLazyInit(true);
            }
        }
    }
}
