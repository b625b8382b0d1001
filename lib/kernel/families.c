/* The table of families. To teach Uplifter a kernel, add a cue here (words.h has their syntax) and
 * its name to tests/unit/kernel.c.
 *
 * The first rule that matches decides, so the particular stands above the general: a helper above
 * its main kernel, a convolution above the GEMM that implements it, "fused_add_rms_norm" as a norm
 * above the add. The rules see the kernel's own name first, and its namespaces and template
 * arguments only if that tells nothing. */
#include "kernel/families.h"

/* clang-format off */
const struct family_rule family_rules[] = {
    {FAMILY_COMMUNICATION, PART_WHOLE, NULL,
     "nccl* rccl* msccl* nvshmem* rocshmem* allreduce* allgather* reducescatter* alltoall* all2all "
     "sendrecv crossdevicereduce* quickreduce* multimem symmmem deepep internode* intranode* "
     "epdispatch* epcombine* notifydispatch *userbuffers collectivepermute a2a moecomm mnnvl pplx "
     "mori+dispatch mori+combine cachednotify* oneshot+push twoshot* lamport* crossdevice+barrier "
     "uccl ncclep"},

    /* Steps of a training loop whose names borrow words from the layers. */
    {FAMILY_EMBEDDING, PART_WHOLE, NULL,
     "splitembedding* denseembedding* embeddingbag* embeddingbackward* pooledembs linearizeindex "
     "boundscheckindices computegradweight* krnpartial* partialsegments sumandscatter"},
    {FAMILY_OPTIMIZER, PART_WHOLE, NULL, "adam* adagrad* adafactor lamb sgd rmsprop novograd optimizer*"},
    {FAMILY_LOSS, PART_WHOLE, NULL, "loss criterion crossentropy* xentropy nll* mse"},

    /* Experts: the bookkeeping around their GEMMs. */
    {FAMILY_GEMM, PART_WHOLE, NULL, "router+*gemm* groupedgemm+finalize megamoe"},
    {FAMILY_ROUTING, PART_FINISHES, NULL,
     "finalize+moe finalizematmul finalizekernel* moesum* moereduc* unpermute postreorder "
     "moe+combine reducegrouped finalizescatter"},
    {FAMILY_ROUTING, PART_WHOLE, NULL,
     "routing* router topksoftmax* topksigmoid* topkgating* groupedtopk* topkforward moe+topk "
     "moesort* moealign* moe+gate moe+softmax moe+permute expert+sort expertmaps* expertoffsets "
     "expert+prefixsum expandinputrows prereorder bitmatrix* epscatter epgather "
     "appendsharedexperts src2dst segindptr computemaskedm fillgateupinput mmidshelper "
     "expertnumtokens countandsortexpert* moe+problemsizes noauxtc deepseekv3topk"},

    /* A cache of keys and values is written by kernels that are named after their attention. */
    {FAMILY_ROPE, PART_WHOLE, NULL, "*rope+cache *rope+store rotary+cache *rope+updatekvcache mla+rope ^ropenorm"},
    {FAMILY_CACHE, PART_WHOLE, NULL,
     "reshapeandcache* concatandcache* storekv* setkv* kvbuffer appendpagedkv* "
     "updatekvcache slotmapping kvindices pageindices copyblocks gather+cache "
     "storecache kcache+quant swapblocks allocdecode allocextend reqtotoken* blocktable* "
     "convertreqindex*"},

    /* Named after the attention or the norm that they serve. */
    {FAMILY_COPY, PART_WHOLE, NULL, "concatmla"},
    {FAMILY_SORT, PART_WHOLE, NULL, "renormprob*"},

    {FAMILY_ATTENTION, PART_PREPARES, NULL,
     "dotdoo flash+clear bwdpreprocess* attn+preprocess fmha+ograddoto fmha+odo "
     "preparevarlen* mlametadata mqalogitsmetadata numkvsplits flashattn+mask"},
    {FAMILY_ATTENTION, PART_FINISHES, NULL,
     "attn+combine flash+combine fmha+combine mla+combine attention+reduce attn+reduce mla+reduce "
     "fmha+reduction pa+reduce reducesegments mergestate* mergeattnstates fwdkernelstage2 "
     "flash+convertdq flash+postprocess fmha+convertqgrad fmha+dqconvert flashattn+fixup "
     "mergemultiple* splitk+attn+reduce correctattn* decodesoftmaxreducev"},
    {FAMILY_ATTENTION, PART_WHOLE, "attention backward", "sdpa+bprop"},
    {FAMILY_ATTENTION, PART_WHOLE, "attention",
     "*attention* attn* *fmha* flash sdpa mha mla xqa* sagefwd pa+bf16 pa+fp16 padecode* pagedkv* "
     "batchprefill* batchdecode* singleprefill* singledecode* fwdgroupedkernel* fwdkernelstage1 "
     "fwdkernelsplitk bwdkerneldk* bwdkerneldq* bwdkernelfuse prefillwithkvcache* "
     "mqalogits *flashmla* fattn mmha pa+fwd pa+ps sparseprefill fwdkernelalibi"},

    {FAMILY_RECURRENT, PART_WHOLE, NULL,
     "recurrent deltarule deltanet gdn kda gla selectivescan* selectivestate* chunkscan chunkstate "
     "statepassing chunkfwd* chunkbwd* chunkcumsum chunklocalcumsum bmmchunk kkt solvetril "
     "recomputewu wyrepr inversekernel+merge mamba* ssm lstm* gru rnn* wkv* rwkv*"},

    {FAMILY_CONVOLUTION, PART_PREPARES, NULL,
     "im2col* im2d2col im3d2col vol2col compute+offsetskernel compute+boffsetskernel winogradtiles "
     "winograd+data winograd+filter winograd+delta nchwtonhwc nchw2cnhw nhwcaddpadding flipfilter "
     "batchedtranspose+half batchedtranspose+dword batchedtranspose+byte subtensorop* "
     "nhwctofoldednhwc"},
    {FAMILY_CONVOLUTION, PART_FINISHES, NULL,
     "col2im* col2vol winograd+output nhwctonchw cnhw2nchw reducewgrad foldednhwctonhwc"},
    {FAMILY_CONVOLUTION, PART_WHOLE, "conv wgrad", "wgrad* igemmwrw bwdweight conv+wrw"},
    {FAMILY_CONVOLUTION, PART_WHOLE, "conv dgrad", "dgrad* igemmbwd conv+bwddata"},
    {FAMILY_CONVOLUTION, PART_WHOLE, "conv",
     "conv convol* fprop implicitgemm igemmfwd scudnn hcudnn 884cudnn 1688cudnn 16816cudnn "
     "winograd* depthwise*"},
    {FAMILY_FFT, PART_WHOLE, NULL, "fft* *fft"},

    {FAMILY_INDEX, PART_WHOLE, NULL, "fbgemmgpu"},
    {FAMILY_GEMM, PART_FINISHES, "split-K reduce",
     "splitkreduc* reducesplitk gemm+reducekernel gemm+reduce+splitk postgsu streamkfixup "
     "executesplitkkernel"},
    {FAMILY_GEMM, PART_FINISHES, NULL, "epilogue+globalkernel reduce1block"},
    {FAMILY_GEMM, PART_WHOLE, "gemm", "cijka*"},
    {FAMILY_GEMM, PART_PREPARES, NULL, "cijk computestrides* gemmstarts"},
    {FAMILY_GEMM, PART_WHOLE, "gemm",
     "*gemm* *gemv* nvjet matmul* mulmat* bmm mm addmm baddbmm marlin* machete* fmoe "
     "fusedmoe* ckmoe* moestage* wvsplitk* llmm* dotkernel syrk trsm tritontem "
     "lorashrink loraexpand sgmv bgmv mfmamoe"},

    /* Triton's tutorial left these names in many projects. Other forward kernels say of what. */
    {FAMILY_ATTENTION, PART_WHOLE, NULL, "^fwdkernel ^bwdkernel"},

    {FAMILY_SOFTMAX, PART_WHOLE, NULL, "*softmax*"},
    {FAMILY_REDUCTION, PART_WHOLE, NULL, "lpnorm"},
    {FAMILY_NORM, PART_WHOLE, NULL,
     "*norm layernorm* rmsnorm* batchnorm* groupnorm* instancenorm* normaliz* rowwisemoments "
     "gammabeta* gradinput computefusedparams bnfw bnbw bnfwd bnbwd lnfwd lnbwd mean+rsqrt qknorm* "
     "fusedrms"},
    {FAMILY_ROPE, PART_WHOLE, NULL, "rope mrope rotary* knentry+sbhd knentry+thd"},
    {FAMILY_ACTIVATION, PART_WHOLE, NULL,
     "*gelu* silu* *relu elu selu glu swiglu* geglu *swish mish *sigmoid tanh softplus threshold "
     "activation* actandmul unarygated miopenactive* gatedact dgatedact"},
    {FAMILY_QUANTISATION, PART_WHOLE, NULL,
     "quant* dequant* requant* qparam* cvt+fp4 cvt+fp8 tofp8 tofp4 hfp8 fp8rowwise scaleinterleave "
     "ue8m0 *fp8quant* *fp4quant* scale1x128 casttranspose"},
    {FAMILY_POOLING, PART_WHOLE, NULL, "pool pooling maxpool* avgpool* upsample* interpolat*"},
    {FAMILY_EMBEDDING, PART_WHOLE, NULL, "embedding*"},
    {FAMILY_SORT, PART_WHOLE, NULL, "*sort sorting searchsorted topk* *topk sampling* sample topp minp gumbel "
     "unique"},

    {FAMILY_COPY, PART_WHOLE, "cat", "catarraybatchedcopy"},
    {FAMILY_REDUCTION, PART_WHOLE, NULL,
     "tritonred tritonper reduce* reduction* sum mean argmax argmin amax scan cumsum histogram* "
     "devicecompact* deviceselect*"},
    {FAMILY_INDEX, PART_WHOLE, NULL, "index* indices gather* scatter* getrows setrows take nonzero"},
    {FAMILY_ELEMENTWISE, PART_WHOLE, NULL,
     "add* sub mul div neg pow exp log sin cos sqrt rsqrt abs clamp* where maskedfill dropout* "
     "scale scal axpy* *axpy vecadd vectoradd binbcast unaryop optensor dtensor+op triu tril"},
    {FAMILY_FILL, PART_WHOLE, NULL, "fill* memset* zero zeros arange"},
    {FAMILY_COPY, PART_WHOLE, NULL,
     "*copy* cpy memcpy* clone cat concat* cast convert transpose* permute* pad slice roll flip"},
    {FAMILY_ELEMENTWISE, PART_WHOLE, NULL,
     "elementwise* pointwise* eltwise* tritonpoi tritonfor loop+fusion eigenmetakernel"},
    {FAMILY_OTHER, PART_WHOLE, NULL, NULL},
};
/* clang-format on */

const char *family_name(enum family family)
{
    static const char *const names[FAMILY_COUNT] = {
        [FAMILY_OTHER] = FAMILY_NAME_OTHER,
        [FAMILY_GEMM] = "gemm",
        [FAMILY_ATTENTION] = "attention",
        [FAMILY_CONVOLUTION] = "convolution",
        [FAMILY_RECURRENT] = "recurrent",
        [FAMILY_FFT] = "fft",
        [FAMILY_COMMUNICATION] = FAMILY_NAME_COMMUNICATION,
        [FAMILY_NORM] = "norm",
        [FAMILY_SOFTMAX] = "softmax",
        [FAMILY_ACTIVATION] = "activation",
        [FAMILY_ELEMENTWISE] = "elementwise",
        [FAMILY_ROPE] = "rope",
        [FAMILY_REDUCTION] = "reduction",
        [FAMILY_COPY] = "copy",
        [FAMILY_FILL] = "fill",
        [FAMILY_INDEX] = "index",
        [FAMILY_EMBEDDING] = "embedding",
        [FAMILY_CACHE] = "cache",
        [FAMILY_ROUTING] = "routing",
        [FAMILY_QUANTISATION] = "quantisation",
        [FAMILY_OPTIMIZER] = "optimizer",
        [FAMILY_LOSS] = "loss",
        [FAMILY_POOLING] = "pooling",
        [FAMILY_SORT] = "sort",
        [FAMILY_GRAPH] = "graph",
    };
    return names[family];
}

enum family family_from_name(struct str name)
{
    for (enum family family = FAMILY_OTHER; family < FAMILY_COUNT; family++)
        if (str_is(name, family_name(family)))
            return family;
    return FAMILY_OTHER;
}
