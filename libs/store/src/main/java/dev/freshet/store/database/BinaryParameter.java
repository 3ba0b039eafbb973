package dev.freshet.store.database;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.r2dbc.postgresql.client.EncodedParameter;
import io.r2dbc.postgresql.codec.Codec;
import io.r2dbc.postgresql.codec.PostgresqlObjectId;
import io.r2dbc.postgresql.message.Format;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A bytea that is sent as it is. The driver sends both {@code byte[]} and {@code ByteBuffer} as hexadecimal text. */
record BinaryParameter(byte[] bytes) {
    /** Encodes {@link BinaryParameter}s, and leaves results and NULLs to the driver's codecs. */
    static final class Encoder implements Codec<BinaryParameter> {
        private static final int BYTEA = PostgresqlObjectId.BYTEA.getObjectId();

        @Override
        public boolean canEncode(Object value) {
            return value instanceof BinaryParameter;
        }

        @Override
        public EncodedParameter encode(Object value) {
            return encode(value, BYTEA);
        }

        @Override
        public EncodedParameter encode(Object value, int dataType) {
            byte[] bytes = ((BinaryParameter) value).bytes();
            return new EncodedParameter(
                    Format.FORMAT_BINARY, dataType, Mono.fromSupplier(() -> Unpooled.wrappedBuffer(bytes)));
        }

        @Override
        public boolean canEncodeNull(Class<?> type) {
            return false;
        }

        @Override
        public EncodedParameter encodeNull() {
            return new EncodedParameter(Format.FORMAT_BINARY, BYTEA, EncodedParameter.NULL_VALUE);
        }

        @Override
        public boolean canDecode(int dataType, Format format, Class<?> type) {
            return false;
        }

        @Override
        public BinaryParameter decode(
                @Nullable ByteBuf buffer, int dataType, Format format, Class<? extends BinaryParameter> type) {
            throw new IllegalStateException("canDecode is false");
        }
    }
}
